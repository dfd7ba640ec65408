package inprocess

import (
	"cmp"
	"context"
	"fmt"

	"keyroute/internal/engine"
	"keyroute/internal/hadoop/partition"
	"keyroute/internal/traffic"
)

// plan is what a job decides before it reads any row.
type plan struct {
	splits      []split
	reducers    int
	partitionOf partition.Func
	schema      traffic.Schema
	parts       engine.PartFormat
}

func (j *Job) plan(ctx context.Context) (*plan, error) {
	p := &plan{schema: traffic.SchemaOf(&j.Options)}
	if err := j.planPartitions(p); err != nil {
		return nil, err
	}
	p.parts.Header = j.Format.Header(&p.schema)
	if j.Names {
		p.parts.Names = j.Rules.FileNames()
		if j.Format.Style.IsCSV() {
			p.parts.Suffix = ".csv"
		}
	}
	for _, file := range j.Files {
		splits, err := j.cut(ctx, file)
		if err != nil {
			return nil, err
		}
		p.splits = append(p.splits, splits...)
	}
	return p, nil
}

func (j *Job) planPartitions(p *plan) (err error) {
	if j.Rules == nil || j.Options.ByGroup != nil {
		p.reducers = cmp.Or(j.Reducers, 1)
		p.partitionOf = partition.Hash(p.reducers)
		return nil
	}
	p.reducers = cmp.Or(j.Reducers, len(j.Rules.Groups))
	if p.partitionOf, err = traffic.RulesPartitioner(j.Rules, p.reducers, &j.Options); err != nil {
		return fmt.Errorf("--reducers: %w", err)
	}
	return nil
}
