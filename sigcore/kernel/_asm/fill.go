package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"siglab/sigcore/internal/avogen"
	"siglab/sigcore/kernel/internal/cell"
)

// vectorBytes is the size of one number for every lane. AVX2 takes it in two halves.
const vectorBytes = 8 * cell.Lanes

// fill is a loop that fills a tile, one block at a time.
type fill struct {
	name              string
	paired, distances bool
}

var fills = []fill{
	{name: "sharedProducts"},
	{name: "sharedDistances", distances: true},
	{name: "pairedProducts", paired: true},
	{name: "pairedDistances", paired: true, distances: true},
}

func base(name string) reg.Register    { return Load(Param(name).Base(), GP64()) }
func integer(name string) reg.Register { return Load(Param(name), GP64()) }

func copyOf(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

func (f fill) emit(w avogen.Width) {
	xType, xBytes := "[]float64", 8
	if f.paired {
		xType, xBytes = "[][8]float64", vectorBytes
	}
	TEXT(f.name+w.Suffix, NOSPLIT, "func(tile [][8]float64, x "+xType+", y [][8]float64, rows, cols, channels int)")
	Pragma("noescape")
	tile, y, cols := base("tile"), base("y"), integer("cols")
	xRow, xRow3, yCol := integer("channels"), GP64(), integer("channels")
	IMUL3Q(U32(xBytes), xRow, xRow)
	LEAQ(Mem{Base: xRow, Index: xRow, Scale: 2}, xRow3)
	IMUL3Q(U32(vectorBytes), yCol, yCol)

	Label("columns")
	x, rows, out := base("x"), integer("rows"), copyOf(tile)
	Label("rows")
	for half := 0; half < vectorBytes; half += w.Bytes {
		xAt, yAt, left := copyOf(x), copyOf(y), integer("channels")
		xs := [cell.BlockRows]Mem{{Base: xAt}, {Base: xAt, Index: xRow, Scale: 1}, {Base: xAt, Index: xRow, Scale: 2}, {Base: xAt, Index: xRow3, Scale: 1}}
		ys := [cell.BlockCols]Mem{{Base: yAt, Disp: half}, {Base: yAt, Index: yCol, Scale: 1, Disp: half}}
		var sums [cell.BlockRows][cell.BlockCols]reg.VecVirtual
		for i := range sums {
			for j := range sums[i] {
				sums[i][j] = w.Zero()
			}
		}
		channel := fmt.Sprint("channel", half)
		Label(channel)
		var b [cell.BlockCols]reg.VecVirtual
		for j := range b {
			b[j] = w.Vector()
			VMOVUPD(ys[j], b[j])
		}
		for i := range sums {
			a := w.Vector()
			if f.paired {
				VMOVUPD(xs[i].Offset(half), a)
			} else {
				VBROADCASTSD(xs[i], a)
			}
			for j, sum := range sums[i] {
				if f.distances {
					gap := w.Vector()
					VSUBPD(a, b[j], gap)
					VFMADD231PD(gap, gap, sum)
				} else {
					VFMADD231PD(a, b[j], sum)
				}
			}
		}
		ADDQ(U32(xBytes), xAt)
		ADDQ(U32(vectorBytes), yAt)
		DECQ(left)
		JNZ(LabelRef(channel))
		for i := range sums {
			for j, sum := range sums[i] {
				VMOVUPD(sum, Mem{Base: out, Disp: (i*cell.TileCols+j)*vectorBytes + half})
			}
		}
	}
	LEAQ(Mem{Base: x, Index: xRow, Scale: cell.BlockRows}, x)
	ADDQ(U32(cell.BlockRows*cell.TileCols*vectorBytes), out)
	SUBQ(U32(cell.BlockRows), rows)
	JG(LabelRef("rows"))
	LEAQ(Mem{Base: y, Index: yCol, Scale: cell.BlockCols}, y)
	ADDQ(U32(cell.BlockCols*vectorBytes), tile)
	SUBQ(U32(cell.BlockCols), cols)
	JG(LabelRef("columns"))
	VZEROUPPER()
	RET()
}
