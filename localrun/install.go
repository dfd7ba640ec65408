package main

import (
	"fmt"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli/report"
	"keyroute/internal/process"
	"keyroute/internal/standin"
	"keyroute/internal/text/quote"
)

const installDescription = `Lays out a lasting Hadoop home, so that DIR/bin/hadoop works from any folder, with
no localrun exec and no variables. Under localrun exec it follows that run's options.
Run it again to update the home. It replaces no file that it did not write.

Example:
   localrun install hadoop
   hadoop/bin/hadoop fs -ls /`

func installCommand() *urfave.Command {
	return &urfave.Command{
		Name:        "install",
		Usage:       "put the stand-in for Hadoop where a script expects Hadoop",
		UsageText:   "localrun install [--hdfs DIR] DIR",
		Description: installDescription,
		Flags:       []urfave.Flag{&urfave.StringFlag{Name: "hdfs", Usage: "keep HDFS in `DIR`", DefaultText: "hdfs, in the home"}},
		Action: func(c *urfave.Context) error {
			dir := c.Args().First()
			if c.NArg() != 1 || dir == "" {
				return process.Usagef("give one folder, as in localrun install /usr/local/hadoop")
			}
			settings, err := standin.Install(process.Interruptible(), dir, c.String("hdfs"))
			if err == nil {
				fmt.Fprintln(c.App.Writer, quote.Line(fmt.Sprintf("%s/bin/hadoop is ready, and keeps HDFS in %s", dir, settings.Folder)))
			}
			return err
		},
	}
}

// suggestInstall helps a script that has not found Hadoop at a fixed path.
func suggestInstall(script *standin.Script, status int, display *report.Display) {
	if status != standin.StatusNotFound {
		return
	}
	if folder := standin.MissingHome(script.Command); folder != "" {
		display.Printf("the script expects Hadoop in %s. To put the stand-in there, run:\n%s", folder, quote.Command("localrun", "install", folder))
	}
}
