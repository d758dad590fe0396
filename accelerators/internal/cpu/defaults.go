package cpu

// defaults holds the factors of a CPU that has not been calibrated.
var defaults = map[string]float64{
	"awkward_arithmetic": 0.2, "awkward_issue": 0.2, "awkward_division": 0.2,
	"crowded_arithmetic": 0.2, "crowded_issue": 0.2, "crowded_division": 0.2, "crowded_library": 0.2,
}
