package browser

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"

	"forage/providers/clean"
	"forage/providers/programs"
	"forage/providers/wire"
	"forage/settings"
)

// maxMemory is what one page's process may take.
const maxMemory = 1 << 30

// flags give the browser no network but a tab's own proxy, and nothing to do in the background.
func flags() []string {
	return []string{
		"headless", "no-startup-window", "window-size=1366,900", "disable-gpu", "mute-audio",
		// Whatever is not a tab's goes to a proxy that cannot be found. No name is looked up, and no UDP is sent.
		"proxy-server=http://none.invalid", "proxy-bypass-list=" + bypassNothing,
		"host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "disable-quic",
		"webrtc-ip-handling-policy=disable_non_proxied_udp", "force-webrtc-ip-handling-policy=disable_non_proxied_udp",

		"block-new-web-contents", "deny-permission-prompts", "disable-notifications", "disable-speech-api",
		"js-flags=--max-old-space-size=512",

		"no-first-run", "no-default-browser-check", "no-pings", "password-store=basic", "use-mock-keychain",
		"disable-background-networking", "disable-breakpad", "disable-client-side-phishing-detection",
		"disable-component-extensions-with-background-pages", "disable-component-update", "disable-default-apps",
		"disable-domain-reliability", "disable-extensions", "disable-sync", "metrics-recording-only",
		"disable-features=AutofillServerCommunication,BackForwardCache,MediaRouter,NetworkTimeServiceQuerying," +
			"OptimizationHints,Prerender2,Translate,WebRtcHideLocalIpsWithMdns,HttpsUpgrades," +
			// Each window would start processes for these, which take longer than most pages.
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",

		// No tab is in front, and each must run as if it were.
		"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
	}
}

// process is one run of Chromium. It is driven through a pipe, whose closing ends it even if forage is killed.
type process struct {
	// ctx is chromedp's for the browser, and ends with it.
	ctx  context.Context
	kill func()
	// started is closed when the browser answers, or err is set.
	started chan struct{}
	err     error
	profile *profile
	// spare is a window that no call has used.
	spare atomic.Pointer[window]
}

func start(env settings.Env, path string, noSandbox bool) (*process, error) {
	profile, err := newProfile(env)
	if err != nil {
		return nil, wire.Fail(wire.Unknown, "Cannot make a folder for the browser (%v). Check TMPDIR.", err)
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.UserDataDir(profile.dir), chromedp.Flag("no-sandbox", noSandbox),
		chromedp.NoInheritEnv, chromedp.Env(environment(env, profile.dir)...),
	}
	for _, flag := range flags() {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, kill := chromedp.NewExecAllocator(context.Background(), options...)
	// By default it logs to the terminal. Its messages may quote a URL, so only their form is kept.
	ctx, _ := chromedp.NewContext(allocator, chromedp.WithLogf(func(format string, _ ...any) {
		slog.Debug("browser", "message", format)
	}))
	p := &process{ctx: ctx, kill: kill, started: make(chan struct{}), profile: profile}
	go p.run()
	return p, nil
}

// environment leaves out the user's keys, desktop and proxy, and keeps the browser's files in its profile.
func environment(env settings.Env, dir string) []string {
	const kept = "PATH HOME LANG LC_ALL TZ LD_LIBRARY_PATH FONTCONFIG_FILE FONTCONFIG_PATH CHROME_DEVEL_SANDBOX " +
		"SystemRoot SystemDrive USERPROFILE LOCALAPPDATA APPDATA ProgramData"
	entries := []string{"XDG_CONFIG_HOME=" + dir, "XDG_CACHE_HOME=" + dir, "TEMP=" + dir}
	for name := range strings.FieldsSeq(kept) {
		if value := env.Get(name); value != "" {
			entries = append(entries, name+"="+value)
		}
	}
	// Chromium makes a socket there, whose whole path must be short.
	const longestTempDir = 60
	if len(dir) <= longestTempDir {
		entries = append(entries, "TMPDIR="+dir)
	}
	return entries
}

func (p *process) run() {
	slow := time.AfterFunc(wire.Deadline, p.kill)
	_, err := chromedp.CallBrowser(p.ctx, systeminfo.GetProcessInfo, cdp.Empty{})
	slow.Stop()
	if err != nil {
		said := strings.Split(strings.TrimSpace(err.Error()), "\n")
		p.err = wire.Fail(wire.Unknown, "The browser did not start (%s). Check it, or name another in %s.",
			clean.Cut(said[len(said)-1], 140), programs.ChromeVariable)
		p.kill()
	}
	close(p.started)
	for wire.Sleep(p.ctx, 200*time.Millisecond) == nil {
		p.endOversized()
	}
}

// endOversized ends each page's process that is over maxMemory. Chromium's own limit covers only a script's objects,
// not its buffers or its tree. It does nothing where there is no /proc.
func (p *process) endOversized() {
	list, _ := chromedp.CallBrowser(p.ctx, systeminfo.GetProcessInfo, cdp.Empty{})
	for _, child := range list.ProcessInfo {
		var size, resident, shared int64
		pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", child.ID))
		_, _ = fmt.Sscan(string(pages), &size, &resident, &shared)
		if child.Type != "renderer" || (resident-shared)*int64(os.Getpagesize()) <= maxMemory {
			continue
		}
		// A browser in a container numbers its processes in its own way.
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", child.ID))
		if renderer, err := os.FindProcess(int(child.ID)); err == nil && bytes.Contains(command, []byte(p.profile.dir)) {
			_ = renderer.Kill()
		}
	}
}

func (p *process) stop() {
	p.kill()
	<-p.started
	p.profile.remove()
}
