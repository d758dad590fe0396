package accelerators

import (
	"fmt"
	"math"

	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/base/system"
)

// hostName names the machine that the program runs on.
const hostName = "host"

// hostFile describes this machine from what the system reports. The rates are those of a typical server of its size.
func hostFile() []byte {
	t := system.ReadTopology()
	cores, gigahertz, bits := float64(t.Cores), system.Clock()/1e9, system.VectorBits()
	fp64 := cores * gigahertz * float64(bits) / 64 * 4 // two multiply-adds in a cycle
	text := "version: 1\nclass: cpu\n" + files.YAMLLine("name", hostName) + files.YAMLLine("description", system.Machine()) +
		files.YAMLLine("source", `Cores, caches and memory are as the system reports them. The rest is a guess, which "loopcast devices detect" would time.`) +
		t.YAML() + fmt.Sprintf("clock: %.3g GHz\nvector: %d bit\nfp64: %.1f GFLOP/s\nfp32: %.1f GFLOP/s\n", gigahertz, bits, fp64, 2*fp64) +
		fmt.Sprintf("bandwidth: %.0f GB/s\ncore_bandwidth: 20 GB/s\nlatency: 110 ns\nlaunch: %.2f us\n", min(25*cores, 40+4*cores), 0.75*math.Log2(1+cores)) +
		t.Unverified("clock", "fp64", "fp32", "bandwidth", "core_bandwidth", "latency", "launch")
	return []byte(text)
}
