package themes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, c := range []struct {
		glyphs     Glyphs
		text, want string
	}{
		{ASCII, "λ₁ → rᴵᴵ ≤ ‖Υ(x)‖²…", "lambda1 -> r^II <= ||Upsilon(x)||^2..."},
		{ASCII, "K⁻¹ ẋ Zürich 東", "K^-1 x' Zurich ?"},
		{Lines, "λ₁\x1b[2J\u009b\u202e\ta\nb", "λ₁?[2J?? a\nb"},
		{ASCII, "a\x1b]0;x\a\xff", "a?]0;x??"},
	} {
		if got := c.glyphs.Text(c.text); got != c.want {
			t.Errorf("%v.Text(%q) = %q, want %q", c.glyphs, c.text, got, c.want)
		}
	}
}

func TestGlyphsFollowTheLocale(t *testing.T) {
	for _, c := range []struct {
		all, ctype, term string
		want             Glyphs
	}{
		{"", "en_US.UTF-8", "xterm", Lines},
		{"C", "en_US.UTF-8", "xterm", ASCII},
		{"C.utf8", "", "vte-256color", Lines},
		{"C.utf8", "", "vt100", ASCII},
		{"nonsense", "", "xterm", ASCII},
	} {
		t.Setenv("LANG", "")
		t.Setenv("LC_ALL", c.all)
		t.Setenv("LC_CTYPE", c.ctype)
		t.Setenv("TERM", c.term)
		if got, err := GlyphsNamed(""); got != c.want || err != nil {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestBuiltinLooksAreWellFormed(t *testing.T) {
	for _, name := range Names() {
		theme, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range append(theme.on[:], theme.basic) {
			for _, look := range p {
				if _, err := parseLook(look); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
		for role := range roleCount {
			if code := theme.Styles(Dark, Sixteen).Start(role, true); strings.Contains(code, "8;5") {
				t.Errorf("%s: %q is not one of 16 colours", name, code)
			}
		}
	}
}

func TestThemeFile(t *testing.T) {
	read := func(text string) (Theme, error) {
		name := filepath.Join(t.TempDir(), "theme.toml")
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Named(name)
	}
	theme, err := read("\ufeffversion = 1\r\nbase = 'light'\r\n[colours]\r\npredicted = 'bold #FF8000'\r\n")
	if code := theme.Styles(Dark, Many).Start(Predicted, false); err != nil || code != "\x1b[1;38;2;255;128;0;48;5;231m" {
		t.Errorf("got %q, %v", code, err)
	}
	for text, want := range map[string]string{
		"":                                      "version = 1",
		"version = 2\nnew = 1":                  "version = 1",
		"version = 1\n[colors]":                 "line 2",
		"version = 1\nbase = 'pink'":            `"pink"`,
		"version = 1\n[colours]\nline = '1'":    `no role "line"`,
		"version = 1\n[colours]\nband = '256'":  `band: "256"`,
		"version = 1\n[colours]\nband = ":       "line 3",
		strings.Repeat("#", maxFileBytes) + "#": "64 KiB",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}
