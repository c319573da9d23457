//go:build !linux

package signature

func preferHugePages([]float64) {}
