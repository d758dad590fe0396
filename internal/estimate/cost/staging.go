package cost

// NetworkLatency is assumed for a message between pods or nodes.
const NetworkLatency = 10e-6

// Staging is the time to move bytes between two devices through their hosts, and the route taken.
func Staging(from, to *Machine, bytes float64) (seconds float64, via string) {
	source, target := from, to
	for _, end := range []**Machine{&source, &target} {
		if device := *end; device.Host != nil {
			rate := device.Pageable
			if device.Unified {
				rate = device.Link
			}
			seconds, *end = seconds+device.LinkLatency+bytes/device.Chips()/rate, device.Host
		}
	}
	switch {
	case source.Name != target.Name:
		return seconds + NetworkLatency + bytes/min(source.Fabric.Network, target.Fabric.Network), source.Name + " > " + target.Name
	case from.Host != nil && to.Host != nil:
		return seconds, source.Name
	}
	return seconds, "direct"
}
