package record

import (
	"slices"

	"keyroute/internal/hadoop/counter"
	"keyroute/internal/text/secret"
)

// A record is stored and passed around, so no text in it has a secret. The names of the output's
// files are left as they are, since programs open the files by them.

// ownText prepares one of localrun's own messages for the record.
func (j *Job) ownText(text string) string {
	if j.Reword != nil {
		text = j.Reword(text)
	}
	return j.Secrets.Hide(text)
}

func (j *Job) hideSecrets() {
	hide := j.Secrets.Hide
	j.Name, j.Output, j.Options = hide(j.Name), hide(j.Output), j.Secrets.HideWords(j.Options)
	j.Error = j.ownText(j.Error)
	for i, warning := range j.Warnings {
		j.Warnings[i] = j.ownText(warning)
	}
	for i, in := range j.Inputs {
		j.Inputs[i].File = hide(in.File)
	}
	if j.Traffic != nil {
		for i, share := range j.Traffic.Largest {
			j.Traffic.Largest[i].Name = hide(share.Name)
		}
	}
	shipped := j.Shipped
	j.Shipped = map[string]string{}
	for copied, original := range shipped {
		j.Shipped[hide(copied)] = hide(original)
	}
	counters := j.Counters
	j.Counters = map[string]map[string]int64{}
	for group, values := range counters {
		for name, value := range values {
			if group == counter.Framework {
				j.Count(group, name, value)
			} else {
				j.Count(hide(group), hide(name), value)
			}
		}
	}
}

// Safe returns a copy of a running job's record, to be stored. End makes the record itself so.
func (j *Job) Safe() *Job {
	safe := *j
	safe.Warnings = slices.Clone(j.Warnings)
	safe.hideSecrets()
	return &safe
}

func (j *Job) withoutSecrets(task Task) Task {
	task.Split = j.ownText(task.Split)
	task.Stderr = j.Secrets.Hide(task.Stderr)
	task.HeavyKeys = slices.Clone(task.HeavyKeys)
	for i, key := range task.HeavyKeys {
		task.HeavyKeys[i].Key = j.Secrets.Hide(key.Key)
	}
	return task
}

// HideSecrets prepares the record of a script that has ended. Its jobs have done so themselves.
func (s *Script) HideSecrets() {
	secrets := secret.Collect(s.Command)
	s.Command = secrets.HideWords(s.Command)
	for i, e := range s.Expectations {
		secrets.Add(e.Path)
		s.Expectations[i] = Expectation{secrets.Hide(e.Path), secrets.Hide(e.Golden), secrets.Hide(e.Error)}
	}
}
