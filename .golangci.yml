version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, misspell, nilerr, revive, unconvert]
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(os\.(Read(File|Dir|link)|Open(File|Root|InRoot)?|L?[sS]tat|DirFS|Getenv|LookupEnv|Environ|ExpandEnv)|filepath\.(EvalSymlinks|Walk(Dir)?|Glob))$
          msg: what a configuration can steer is read through internal/workspace, which holds the guard
    misspell:
      ignore-rules: [cancelled]
    depguard:
      rules:
        graph-stands-alone:
          files: ["**/graph/*.go", "!$test"]
          deny:
            - pkg: github.com/tfknot/tfknot
              desc: graph imports nothing of tfknot's
        terminal-ui-stays-in-tui:
          files: ["!**/tui/**"]
          deny:
            - pkg: github.com/charmbracelet/bubbletea
              desc: only tui imports bubbletea
            - pkg: github.com/charmbracelet/bubbles
              desc: only tui imports bubbles
        the-verifier-knows-no-move:
          files: ["**/internal/verify/**", "**/internal/trace/**"]
          deny:
            - pkg: github.com/tfknot/tfknot/internal/fix
              desc: the verifier judges an edit whatever made it
            - pkg: github.com/tfknot/tfknot/internal/pattern
              desc: the verifier judges an edit whatever made it
        outputs-only-lay-out:
          files: ["**/internal/report/**", "**/internal/story/**", "**/tui/**", "!$test"]
          deny:
            - pkg: github.com/tfknot/tfknot/internal/check
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/internal/fix
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/internal/verify
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/internal/trace
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/internal/pattern
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/internal/providers
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/internal/destroy
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/internal/units
              desc: an output is given its result, and decides nothing
            - pkg: github.com/tfknot/tfknot/loader
              desc: an output is given its result, and decides nothing
        data-flows-one-way:
          files:
            - "!**/cmd/**"
            - "!**/tui/**"
            - "!**/internal/report/**"
            - "!**/internal/check/checktest/**"
            - "!$test"
          deny:
            - pkg: github.com/tfknot/tfknot/internal/check
              desc: only the outputs import the pipeline
            - pkg: github.com/tfknot/tfknot/internal/report
              desc: nothing above the reports imports them
            - pkg: github.com/tfknot/tfknot/tui
              desc: only the command imports the terminal UI
  exclusions:
    presets: [std-error-handling]
    rules:
      # These read the machine for tfknot itself: its settings, its cache, Git and the CI system.
      - linters: [forbidigo]
        path: _test\.go$|^(cmd|tui|loader/loader\.go|internal/(workspace|git|modules|forge|bench|testkit))
