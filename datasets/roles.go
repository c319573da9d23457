package datasets

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"siglab/datasets/cell"
	"siglab/datasets/table"
)

// none switches a guess off.
const none = "none"

// field is a column of a table while its role is decided.
type field struct {
	*table.Column
	// key is the name in lower case, without a unit, and with _ between its words.
	key     string
	unnamed bool
	role    Role
	why     string
	// settled is true once the role is known.
	settled bool
}

func (f *field) take(role Role, why string) { f.role, f.why, f.settled = role, why, true }

// whole is true for a column of integers.
func (f *field) whole() bool {
	return f.Numbers != nil && !slices.ContainsFunc(f.Numbers, func(v float64) bool { return !whole(v) && !math.IsNaN(v) })
}

// tabular turns a table into a dataset.
type tabular struct {
	ctx context.Context
	*table.Table
	o      Options
	d      *Dataset
	fields []*field
	// label and channelName are nil where no column has that role.
	label, channelName *field
}

func tableOptions(o Options) table.Options {
	named := strings.Split(strings.ToLower(o.ID+","+o.Label+","+o.ChannelColumn), ",")
	return table.Options{
		Missing: o.Missing,
		Mark:    [...]cell.Form{DecimalPoint: cell.Point, DecimalComma: cell.Comma}[o.Decimal],
		Verbatim: func(name string) bool {
			return name != "" && slices.Contains(named, strings.ToLower(name)) || among(nameKey(name), labelNames)
		},
	}
}

func fromTable(ctx context.Context, t *table.Table, o Options) (*Dataset, error) {
	if t.Rows == 0 {
		return nil, errors.New("it has no rows of data")
	}
	r := &tabular{ctx: ctx, Table: t, o: o, d: &Dataset{Notes: t.Notes}}
	r.nameFields()
	for _, comment := range t.Comments {
		for kind := Paths; kind <= Labelled; kind++ {
			for task := range Numbers + 1 {
				if comment == statedKind(kind, task) {
					r.d.Kind, r.d.Task = kind, task
				}
			}
		}
	}
	if err := r.read(); err != nil {
		return nil, err
	}
	r.describe()
	return r.d, nil
}

func (r *tabular) read() (err error) {
	for _, name := range r.o.Ignore {
		if _, err := r.claim("--ignore", name, RoleIgnored); err != nil {
			return err
		}
	}
	ids, err := r.claim("--id", r.o.ID, RoleID)
	if err != nil {
		return err
	}
	times, err := r.claim("--time", r.o.Time, RoleTime)
	if err != nil {
		return err
	}
	if r.label, err = r.claimOne("--label", r.o.Label, RoleLabel); err != nil {
		return err
	}
	if r.channelName, err = r.claimOne("--channel-column", r.o.ChannelColumn, RoleChannelName); err != nil {
		return err
	}
	if times == nil && r.channelName == nil {
		if done, err := r.readAcross(ids); done || err != nil {
			return err
		}
	}
	for _, name := range r.o.Keep {
		if f := r.find(name); f != nil && !f.settled {
			f.take(RoleChannel, "")
		}
	}
	for _, f := range r.open() {
		if f.Missing == r.Rows {
			f.take(RoleIgnored, whyEmpty)
		}
	}
	return r.readDown(ids, times)
}

// nameFields gives each column a name of its own. Columns of numbers without one are x1, x2 and so on.
func (r *tabular) nameFields() {
	uses, numbered := map[string]int{}, 0
	headed := slices.ContainsFunc(r.Columns, func(c *table.Column) bool { return c.Name != "" })
	for i, c := range r.Columns {
		f := &field{Column: c, key: nameKey(c.Name), unnamed: c.Name == ""}
		if f.unnamed && c.Numbers != nil && c.Missing < r.Rows && (i > 0 || !headed) {
			numbered++
			c.Name = "x" + strconv.Itoa(numbered)
		} else if f.unnamed {
			c.Name = "column " + strconv.Itoa(i+1)
		}
		for name := c.Name; uses[c.Name] > 0; {
			uses[name]++
			c.Name = name + "_" + strconv.Itoa(uses[name])
		}
		uses[c.Name]++
		r.fields = append(r.fields, f)
	}
}

// nameKey turns "Time (s)" into "time", and "Store ID" and "storeId" into "store_id".
func nameKey(name string) string {
	if i := strings.IndexAny(name, "(["); i > 0 {
		name = name[:i]
	}
	if n := len(name); n > 3 && unicode.IsLower(rune(name[n-3])) && among(name[n-2:], "Id ID") {
		name = name[:n-2] + "_id"
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }), "_")
}

// find looks a column up by its exact name, and then in any letter case.
func (r *tabular) find(name string) *field {
	name = strings.TrimSpace(name)
	if f := firstOf(r.fields, func(f *field) bool { return f.Name == name }); f != nil {
		return f
	}
	return firstOf(r.fields, func(f *field) bool { return strings.EqualFold(f.Name, name) })
}

func firstOf(fields []*field, fits func(*field) bool) *field {
	if i := slices.IndexFunc(fields, fits); i >= 0 {
		return fields[i]
	}
	return nil
}

func allOf(fields []*field, fits func(*field) bool) []*field {
	return slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return !fits(f) })
}

// open lists the columns that have no role yet.
func (r *tabular) open() []*field { return allOf(r.fields, func(f *field) bool { return !f.settled }) }

// claim gives a role to the columns that a flag names, by name or by position from 1.
func (r *tabular) claim(flag, list string, role Role) (fields []*field, err error) {
	if list == "" || strings.EqualFold(list, none) {
		return nil, nil
	}
	names := []string{list}
	if r.find(list) == nil {
		names = strings.Split(list, ",")
	}
	for _, name := range names {
		f := r.find(name)
		if n, err := strconv.Atoi(name); f == nil && err == nil && n >= 1 && n <= len(r.fields) {
			f = r.fields[n-1]
		}
		if f == nil {
			return nil, fmt.Errorf("%s: no column is called %q; the columns are %s", flag, name, quoted(r.fields, 12))
		}
		if f.settled && f.role != role {
			return nil, fmt.Errorf("%s: column %q is already named as %s; give it one role", flag, f.Name, f.role)
		}
		f.take(role, "")
		fields = append(fields, f)
	}
	return fields, nil
}

func (r *tabular) claimOne(flag, name string, role Role) (*field, error) {
	fields, err := r.claim(flag, name, role)
	if len(fields) > 1 {
		return nil, fmt.Errorf("%s takes one column, not %q", flag, name)
	}
	return firstOf(fields, func(*field) bool { return true }), err
}

// quoted lists the names of at most a number of columns.
func quoted(fields []*field, most int) string {
	var names []string
	for _, f := range fields[:min(most, len(fields))] {
		names = append(names, fmt.Sprintf("%.40q", f.Name))
	}
	if len(fields) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(fields)-most)
	}
	return strings.Join(names, ", ")
}

const (
	whyEmpty   = "empty"
	whyText    = "text"
	whyCounter = "a row counter"
	whyTime    = "the time again"
)

// describe records the roles, and notes the columns that were left out.
func (r *tabular) describe() {
	r.d.Table = &Table{Head: r.Head}
	var reasons []string
	for _, f := range r.fields {
		r.d.Table.Columns = append(r.d.Table.Columns, Column{Name: f.Name, Role: f.role, Why: f.why, Missing: f.Missing})
		if f.role == RoleIgnored && f.why != "" && !slices.Contains(reasons, f.why) {
			reasons = append(reasons, f.why)
		}
	}
	for _, why := range reasons {
		if left := allOf(r.fields, func(f *field) bool { return f.role == RoleIgnored && f.why == why && !(f.unnamed && why == whyEmpty) }); len(left) > 0 {
			r.d.note("Left out, as %s: %s.", why, quoted(left, 6))
		}
	}
}
