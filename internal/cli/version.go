package cli

import "runtime/debug"

// releaseVersion is set through the linker by .ci/release, so that a binary has the version of the packages that hold it.
var releaseVersion string

// version returns the version of the release, or else the module version that the go command stamped on the binary.
func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
