// Package cli is the commands of siglab.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/themes"
)

// The exit statuses besides 0.
const (
	exitFailed = 1
	exitUsage  = 2
)

// app is one run of the program.
type app struct {
	started time.Time
	// opening is the seconds that passed before the engine started, mostly on standard input.
	opening float64
	// flags holds the settings as they were typed, and file names a file of others to go under them.
	flags     map[settings.Key]string
	file      string
	json      bool
	threads   int
	theme     string
	glyphName string
	glyphs    themes.Glyphs
	// running is set once the arguments have been accepted.
	running bool
}

// Main runs a command line, and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second interrupt ends the process at once.
	context.AfterFunc(ctx, stop)
	a := &app{started: time.Now(), flags: map[settings.Key]string{}}
	a.glyphs, _ = themes.GlyphsNamed("")
	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	} else if !a.running {
		err = settings.Usagef("%s; see %s --help", strings.Join(strings.Fields(err.Error()), " "), command.CommandPath())
	}
	a.say(os.Stderr, "siglab: %v", err)
	if _, usage := errors.AsType[*settings.UsageError](err); usage {
		return exitUsage
	}
	return exitFailed
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "siglab [DATA]",
		Short: "A workbench for regression on paths by their signatures",
		Long: "siglab learns E[f(future) | past] from path signatures. With no command it opens the workbench.\n" +
			"DATA is a built-in name, a file, or - for standard input.",
		Example:       "  siglab\n  siglab sunspots\n  siglab fit prices.csv --target Close --horizon 5 --forecast next.csv",
		Args:          cobra.MaximumNArgs(1),
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.start() },
	}
	shared := root.PersistentFlags()
	shared.IntVar(&a.threads, "threads", 0, "Use at most `N` cores. The numbers do not depend on it.")
	shared.StringVar(&a.glyphName, "glyphs", "", "Draw with `NAME`: "+strings.Join(themes.GlyphNames(), ", ")+". The default follows the locale.")
	a.addSettings(root, everySetting)
	a.addWorkbench(root)
	root.AddCommand(a.fit(), a.tune(), a.predict(), a.reportPage(), a.sig(), a.gram(), a.inspect(), a.datasets(), a.simulate(), a.learn())
	root.AddCommand(man())
	a.addCompletions(root)
	root.SetUsageFunc(a.usage)
	return root
}

// version is what the Go tool stamped on the build: the tag, or the commit and its date.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	return fmt.Sprintf("%s, %s %s/%s", info.Main.Version, info.GoVersion, runtime.GOOS, runtime.GOARCH)
}

// start applies the flags that all commands share.
func (a *app) start() error {
	glyphs, err := themes.GlyphsNamed(a.glyphName)
	if err != nil {
		return err
	}
	if a.threads < 0 || a.threads > 1024 {
		return errors.New("--threads: want a whole number from 1 to 1024")
	}
	runtime.GOMAXPROCS(a.threads)
	a.glyphs, a.running = glyphs, true
	return nil
}

// say writes lines that are safe on the terminal, whatever text from a file they hold.
func (a *app) say(w io.Writer, format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(w, a.glyphs.Text(line))
	}
}

func (a *app) notes(lists ...[]string) {
	for _, notes := range lists {
		for _, note := range notes {
			a.say(os.Stderr, "note: %s", note)
		}
	}
}

// maxStdin is the most that is taken from standard input, which has to be held in memory.
const maxStdin = 2 << 30

// open checks the settings, and makes the engine and the request for some data.
func (a *app) open(data string) (*experiment.Engine, experiment.Request, error) {
	q := experiment.Request{Data: data}
	var err error
	if q.Choices, err = a.choices(); err != nil {
		return nil, q, err
	}
	stdin, err := readStdin(q)
	a.opening = time.Since(a.started).Seconds()
	return experiment.NewEngine(stdin), q, err
}

// readStdin is nil for a request that has no use for standard input.
func readStdin(q experiment.Request) ([]byte, error) {
	if !q.ReadsStdin() {
		return nil, nil
	}
	if term.IsTerminal(os.Stdin.Fd()) {
		return nil, settings.Usagef("- reads the data from standard input, which is the terminal here; pipe a file in, or name it")
	}
	stdin, err := io.ReadAll(io.LimitReader(os.Stdin, maxStdin+1))
	if len(stdin) > maxStdin {
		err = errors.New("standard input holds over 2 GiB; name the file instead")
	}
	return stdin, err
}
