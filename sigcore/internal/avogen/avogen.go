// Package avogen lets one avo generator write a kernel for both AVX2 and AVX-512.
//
// It is a module of its own, so that siglab does not depend on avo. A generator lives in the
// _asm directory of its package, as a module that requires this one through a replace directive,
// and is run by
//
//	//go:generate go run -C _asm . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg NAME
package avogen

import (
	"flag"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Width is a vector instruction set, seen as registers of float64 lanes.
type Width struct {
	Suffix    string // ends the name of each function
	Lanes     int
	Bytes     int
	Registers int
}

// The widths match the levels of package simd.
var (
	AVX2   = Width{Suffix: "AVX2", Lanes: 4, Bytes: 32, Registers: 16}
	AVX512 = Width{Suffix: "AVX512", Lanes: 8, Bytes: 64, Registers: 32}
)

// Vector is a new register.
func (w Width) Vector() reg.VecVirtual {
	if w == AVX512 {
		return build.ZMM()
	}
	return build.YMM()
}

// Zero is a new register of zeros.
func (w Width) Zero() reg.VecVirtual {
	v := w.Vector()
	build.VXORPD(v, v, v)
	return v
}

// Broadcast is a new register with the float64 at source, in memory or an XMM register, in every lane.
func (w Width) Broadcast(source operand.Op) reg.VecVirtual {
	v := w.Vector()
	build.VBROADCASTSD(source, v)
	return v
}

// Generate calls emit for each width, and writes the files that the command line names,
// constrained to amd64 && !purego.
func Generate(emit func(Width)) {
	build.ConstraintExpr("amd64,!purego")
	emit(AVX2)
	emit(AVX512)
	build.Generate()
	checkAVX2(flag.Lookup("out").Value.String())
}

// checkAVX2 refuses an AVX2 function that uses a register which only AVX-512 has. avo hands
// those out silently, and the tests would pass on any machine with AVX-512.
func checkAVX2(file string) {
	assembly, err := os.ReadFile(file)
	if err != nil {
		log.Fatal(err)
	}
	wide := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|Z\d+|K[0-7])\b|\.BCST`)
	for _, function := range strings.Split(string(assembly), "\nTEXT ·")[1:] {
		name, body, _ := strings.Cut(function, "(")
		body, _, _ = strings.Cut(body, "\n// func ")
		if found := wide.FindString(body); found != "" && strings.Contains(name, AVX2.Suffix) {
			log.Fatalf("%s uses %s, which needs AVX-512", name, found)
		}
	}
}
