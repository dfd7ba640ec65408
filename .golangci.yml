version: "2"
run:
  build-tags: [bench, hadoop]
linters:
  enable: [copyloopvar, misspell, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    # Closing what was only read, and printing to stderr or to a writer whose Flush is checked.
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
