version: "2"
run:
  build-tags: [bench, hadoop, man]
linters:
  enable: [copyloopvar, depguard, forbidigo, misspell, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    forbidigo:
      forbid:
        - pattern: ^(filepath\.(Abs|Clean|Dir|Join)|os\.Getwd|syscall\.Getwd)$
          msg: after a link, .. would name another file; use disk/fspath
        - pattern: ^(os\.(WriteFile|Create|Rename)|(syscall|unix)\.Rename.*)$
          msg: this could cost the user a file; use disk/replace
        - pattern: ^filepath\.(Glob|Match)$
          msg: use hadoop/glob
    # Imports point down the list in docs/architecture.md: each rule allows what lies below its subject.
    depguard:
      rules:
        standin:
          files: ["**/internal/standin/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/standin, keyroute/internal/streaming, keyroute/internal/traffic, keyroute/internal/routing, keyroute/internal/engine, keyroute/internal/hadoop, keyroute/internal/text, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: &above
            - {pkg: keyroute/, desc: imports point down}
            - {pkg: github.com/urfave/cli, desc: flags belong in the commands and internal/cli}
        streaming:
          files: ["**/internal/streaming/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/streaming, keyroute/internal/engine, keyroute/internal/hadoop, keyroute/internal/text, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        traffic:
          files: ["**/internal/traffic/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/traffic, keyroute/internal/routing, keyroute/internal/engine, keyroute/internal/hadoop, keyroute/internal/text, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        routing:
          files: ["**/internal/routing/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/routing, keyroute/internal/engine, keyroute/internal/hadoop, keyroute/internal/text, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        engine:
          files: ["**/internal/engine/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/engine, keyroute/internal/hadoop, keyroute/internal/text, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        hadoop:
          files: ["**/internal/hadoop/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/hadoop, keyroute/internal/text, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        text:
          files: ["**/internal/text/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/text, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        disk:
          files: ["**/internal/disk/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/disk, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        offheap:
          files: ["**/internal/offheap/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/offheap, keyroute/internal/process]
          deny: *above
        process:
          files: ["**/internal/process/**"]
          list-mode: lax
          allow: [keyroute/internal/test, keyroute/internal/process]
          deny: *above
  exclusions:
    # Closing what was only read, and printing to stderr or to a writer whose Flush is checked.
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path: '_test\.go$|^scripts/|^internal/test/'}
      - {linters: [forbidigo], path: '^internal/disk/fspath/', text: use disk/fspath}
      # These own what they write: drafts, a job's stage, a task's folders, and the files of hadoop fs.
      - linters: [forbidigo]
        path: '^internal/(disk/replace|engine/output|routing/tree|streaming/workspace|standin/hdfs)/'
        text: use disk/replace
formatters:
  enable: [gofmt]
