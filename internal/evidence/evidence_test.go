package evidence

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/checks"
	"slipway/internal/config"
	"slipway/internal/proc"
)

// serve runs this test binary as a project's app, in a child of the shell.
const serve = `"$APP" & wait`

func TestMain(m *testing.M) {
	if os.Getenv("APP") == "" {
		os.Exit(m.Run())
	}
	http.HandleFunc("POST /echo", func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusCreated)
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Header.Get("X-Shop"), body)
	})
	http.HandleFunc("/page", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<html><body style="background: #00f">%s<script>document.body.append("Fish " + "& chips")</script>`, r.FormValue("text"))
	})
	http.Handle("/old", http.RedirectHandler("/page", http.StatusFound))
	http.Handle("/away", http.RedirectHandler("http://localhost:"+os.Getenv("SLIPWAY_PORT")+"/page", http.StatusFound))
	fmt.Println("the app is up")
	panic(http.ListenAndServe("127.0.0.1:"+os.Getenv("SLIPWAY_PORT"), nil))
}

// newSite returns a site whose port is held until the listener is closed.
func newSite(t *testing.T) (Site, net.Listener) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	app, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir, port := t.TempDir(), listener.Addr().(*net.TCPAddr).Port
	env := proc.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "APP=" + app, fmt.Sprint("SLIPWAY_PORT=", port)}
	return Site{
		Shell: checks.Command{Dir: dir, Env: env, Timeout: time.Minute, Output: io.Discard}, Port: port, Scratch: filepath.Join(dir, "it's $scratch"),
		Mask: strings.NewReplacer("hunter2", "[secret]").Replace,
	}, listener
}

func collect(t *testing.T, c config.Collector, site Site) Result {
	t.Helper()
	result, err := Collect(t.Context(), c, site)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCollect(t *testing.T) {
	const at = "http://127.0.0.1:{port}"
	get := func(path string, status int) config.Collector {
		return config.Collector{Kind: "http", Serve: serve, URL: at + path, Status: status}
	}
	post := config.Collector{Kind: "http", Serve: serve, URL: at + "/echo", Method: "POST", Body: "hunter2", Headers: map[string]string{"X-Shop": "7"}, Status: 201, Contains: []string{"7 hunter2"}}
	for name, c := range map[string]struct {
		config.Collector
		outcome api.CheckOutcome
		fault   board.Fault
		says    string
	}{
		"a command":           {config.Collector{Command: "seq 200000; echo hunter2", Contains: []string{"\n100000\n"}}, api.CheckPassed, "", "200000\n[secret]"},
		"other output":        {config.Collector{Command: "echo 1", Contains: []string{"2"}}, api.CheckFailed, board.FaultWork, `without "2"`},
		"a failing command":   {config.Collector{Command: "exit 3"}, api.CheckFailed, board.FaultWork, "status 3"},
		"a missing command":   {config.Collector{Command: "no-such-client"}, api.CheckNotRun, board.FaultTools, "no-such-client"},
		"a request":           {post, api.CheckPassed, "", "7 [secret]"},
		"another status":      {get("/none", 0), api.CheckFailed, board.FaultWork, "the app is up"},
		"a redirect":          {get("/old", 0), api.CheckPassed, "", "chips"},
		"a wanted redirect":   {get("/old", 302), api.CheckPassed, "", "answered 302"},
		"a redirect off site": {get("/away", 0), api.CheckFailed, board.FaultWork, "answered 302"},
		"no server":           {config.Collector{Kind: "http", URL: at}, api.CheckNotRun, board.FaultTools, "no answer"},
		"a server that dies":  {config.Collector{Kind: "http", URL: at, Serve: "echo syntax error; exit 2"}, api.CheckNotRun, board.FaultWork, "syntax error"},
	} {
		site, listener := newSite(t)
		listener.Close()
		got := collect(t, c.Collector, site)
		all := got.Summary + "\n" + got.Text
		if got.Outcome != c.outcome || got.Fault != c.fault || !strings.Contains(all, c.says) || strings.Contains(all, "hunter2") || len(got.Text) > maxKept+100 {
			t.Errorf("%s: %s, %q, %.300s", name, got.Outcome, got.Fault, all)
		}
		if site.listens() {
			t.Errorf("%s: the server outlived the collector", name)
		}
	}
}

func TestWhatCannotRunNeverPasses(t *testing.T) {
	site, listener := newSite(t)
	notRun := func(c config.Collector, says string) {
		t.Helper()
		if got := collect(t, c, site); got.Outcome != api.CheckNotRun || !strings.Contains(got.Summary, says) {
			t.Errorf("%+v", got)
		}
	}
	notRun(config.Collector{Serve: serve, Command: "true"}, "something else listens")
	listener.Close()
	site.Shell.Timeout = 50 * time.Millisecond
	notRun(config.Collector{Serve: "sleep 600", Command: "true"}, "did not listen")
	site.Shell.Env = site.Shell.Env.With("PATH=" + site.Shell.Dir)
	notRun(config.Collector{Kind: "screenshot", URL: "http://127.0.0.1:{port}"}, "no chromium")
}
