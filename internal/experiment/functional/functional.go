// Package functional compiles the expressions of --f, in the language of expr-lang.org with
// arithmetic and functions on whole paths added.
package functional

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// MaxLength is the longest expression, in bytes.
const MaxLength = 2000

// Functional is a compiled expression of the future.
type Functional struct {
	// Event is true where the expression is true or false.
	Event bool
	// Named lists the targets that the expression calls by name, in the order that it does.
	Named []int
	// Anonymous is true where it reads y, or y0 and no target by name.
	Anonymous bool

	// uses has the first target too, where y or y0 is read.
	uses    []int
	names   []string
	program *vm.Program
}

// Identifier is the name under which an expression finds a channel.
func Identifier(channel string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, channel)
	if name == "" || unicode.IsDigit([]rune(name)[0]) {
		return "_" + name
	}
	return name
}

// Compile checks an expression of the given target channels. The error says where it breaks.
func Compile(source string, targets []string) (*Functional, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("the expression has %d characters, and the limit is %d", len(source), MaxLength)
	}
	f := &Functional{}
	for _, target := range targets {
		f.names = append(f.names, Identifier(target))
	}
	var program *vm.Program
	tree, err := parser.Parse(source)
	if err == nil {
		err = f.resolve(tree)
	}
	e := f.Evaluator()
	if e.bind(slices.Repeat([]float64{1}, 64*len(targets)), 1); err == nil {
		program, err = expr.Compile(source, append(pathOptions(), expr.Env(e.env))...)
	}
	if fault, ok := errors.AsType[*file.Error](err); ok {
		hint := ""
		if strings.Contains(fault.Message, "[]float64") {
			hint = "; y is a whole path, so reduce it first, as in max(y) or last(y)"
		}
		return nil, fmt.Errorf("%s, %s%s", fault.Message, place(source, fault.From), hint)
	} else if err != nil {
		return nil, err
	}
	if f.program = program; len(f.uses) == 0 {
		return nil, errors.New("the expression does not depend on the future y")
	}
	kind := program.Node().Type().Kind()
	if kind == reflect.Interface {
		// The checker cannot tell, so a trial does.
		if value, err := e.machine.Run(program, e.env); err == nil && value != nil {
			kind = reflect.TypeOf(value).Kind()
		}
	}
	f.Event = kind == reflect.Bool
	if !f.Event && kind != reflect.Float64 && kind != reflect.Int && kind != reflect.Interface {
		return nil, errors.New("the expression must give one number, or true or false; reduce it, as in max(y) or last(y)")
	}
	return f, nil
}

func place(source string, at int) string {
	rest := []rune(source)
	return fmt.Sprintf("at character %d (%.12q)", at+1, string(rest[min(at, len(rest)):]))
}

// identifiers collects the names in an expression.
type identifiers struct {
	read     []*ast.IdentifierNode
	called   map[*ast.IdentifierNode]bool
	declared []string
}

func (ids *identifiers) Visit(node *ast.Node) {
	switch node := (*node).(type) {
	case *ast.IdentifierNode:
		ids.read = append(ids.read, node)
	case *ast.VariableDeclaratorNode:
		ids.declared = append(ids.declared, node.Name)
	case *ast.CallNode:
		if name, ok := node.Callee.(*ast.IdentifierNode); ok {
			ids.called[name] = true
		}
	}
}

// resolve finds the target of each name, in any letter case, and spells that target as the expression does.
func (f *Functional) resolve(tree *parser.Tree) error {
	ids := identifiers{called: map[*ast.IdentifierNode]bool{}}
	ast.Walk(&tree.Node, &ids)
	for _, id := range ids.read {
		at, where := slices.Index(f.names, id.Value), place(tree.Source.String(), id.Location().From)
		if at < 0 {
			at = slices.IndexFunc(f.names, func(name string) bool { return strings.EqualFold(name, id.Value) })
		}
		switch {
		case ids.called[id] && !slices.Contains(functionNames(), id.Value):
			return fmt.Errorf("unknown function %s; some are %s", where, strings.Join(functionNames(), ", "))
		case ids.called[id] || slices.Contains(ids.declared, id.Value):
		case id.Value == "y" || id.Value == "y0":
			f.uses, f.Anonymous = append(f.uses, 0), f.Anonymous || id.Value == "y"
		case at < 0 || (slices.Contains(f.Named, at) && f.names[at] != id.Value):
			return fmt.Errorf("unknown name %s; the names are y, y0 and the targets: %s", where, strings.Join(f.names[:min(8, len(f.names))], ", "))
		case !slices.Contains(f.Named, at):
			f.names[at], f.Named, f.uses = id.Value, append(f.Named, at), append(f.uses, at)
		}
	}
	f.Anonymous = f.Anonymous || f.Named == nil
	return nil
}

// Evaluator evaluates a functional on one goroutine.
type Evaluator struct {
	*Functional
	machine vm.VM
	env     map[string]any
	columns [][]float64
}

// Evaluator makes an evaluator.
func (f *Functional) Evaluator() *Evaluator {
	return &Evaluator{Functional: f, env: map[string]any{}, columns: make([][]float64, len(f.names))}
}

// bind fills the environment, and reports whether every target that is used has a value.
func (e *Evaluator) bind(points []float64, first int) bool {
	for c, old := range e.columns {
		column := old[:0]
		for at := first*len(e.names) + c; at < len(points); at += len(e.names) {
			if !math.IsNaN(points[at]) {
				column = append(column, points[at])
			}
		}
		// A column of the same length has the same storage, which the environment already holds.
		if e.columns[c] = column; len(column) != len(old) {
			e.env[e.names[c]] = column
			e.env["y"] = e.columns[0]
		}
	}
	e.env["y0"] = points[0]
	return !slices.ContainsFunc(e.uses, func(c int) bool { return len(e.columns[c]) == 0 })
}

// Value is the functional of a future, with true as 1. The points follow one another, a value for
// each target. y0 is the first of them, and y runs from point first on, without its missing values.
func (e *Evaluator) Value(points []float64, first int) (float64, error) {
	if len(points) == 0 || !e.bind(points, first) {
		return math.NaN(), errors.New("the future has no values")
	}
	result, err := e.machine.Run(e.program, e.env)
	if fault, ok := errors.AsType[*file.Error](err); ok {
		return math.NaN(), fmt.Errorf("%s, at character %d", fault.Message, fault.Column+1)
	}
	if truth, ok := result.(bool); ok && e.Event {
		if truth {
			return 1, nil
		}
		return 0, nil
	}
	if value, ok := number(result); ok && value-value == 0 {
		return value, nil
	}
	return math.NaN(), fmt.Errorf("it gives %.40s, which is not a finite number", fmt.Sprint(result))
}
