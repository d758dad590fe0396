package gpu

// defaults holds the factors of a GPU that has not been calibrated.
var defaults = map[string]float64{}
