// Injecting any content script makes Chrome create the extension's isolated world in a frame. The worker then loads
// the probe into that world through the debugger.
