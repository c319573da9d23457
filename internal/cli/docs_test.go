package cli

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	if string(siglab(t, "", "man", "--markdown")) != string(must(os.ReadFile("../../docs/reference.md"))) {
		t.Error("docs/reference.md is out of date: go run . man --markdown > docs/reference.md")
	}
}

// Each page's commands run in order, in one folder. One that opens the screen must get as far as
// asking for a terminal; the screen's own tests take it from there.
func TestTheCommandsOfTheManualRun(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```")
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			folder, ran := t.TempDir(), 0
			for _, block := range blocks.FindAllStringSubmatch(string(must(os.ReadFile("../../"+page))), -1) {
				for line := range strings.Lines(block[1]) {
					if line = strings.Replace(line, "go run .", "siglab", 1); !strings.Contains(line, "siglab") {
						continue
					}
					command := exec.Command("sh", "-c", line)
					command.Dir, command.Env = folder, append(os.Environ(), "XDG_STATE_HOME="+folder)
					if out, err := command.CombinedOutput(); err != nil && !strings.Contains(string(out), "needs a terminal") {
						t.Errorf("%s: %v\n%s", line, err, out)
					}
					ran++
				}
			}
			if ran < 5 {
				t.Errorf("only %d commands were found", ran)
			}
		})
	}
}
