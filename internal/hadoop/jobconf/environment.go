package jobconf

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"keyroute/internal/hadoop/property"
	"keyroute/internal/text/lazy"
)

// Environment returns the variables of a task's command. Of two with one name, the later counts.
// The task starts with the inherited variables, and adds its own properties to the job's.
func (j *Job) Environment(isMap bool, inherited []string, own map[string]string) []string {
	p := make(properties, len(j.Properties)+len(own))
	maps.Copy(p, j.Properties)
	maps.Copy(p, own)
	_ = p.expand() // NewJob has refused endless references, and own adds only plain text

	r := newReader(p)
	env := slices.Concat(inherited, r.containerVariables(isMap, inherited), r.propertyVariables())
	for setting := range strings.SplitSeq(p[property.AddEnvironment], " ") {
		if strings.Index(setting, "=") > 0 {
			env = append(env, setting)
		}
	}
	return env
}

// ContainerPath returns the PATH on which a task looks for its programs. That of -cmdenv is only for the commands themselves.
func (j *Job) ContainerPath(isMap bool) string {
	inherited := os.Environ()
	return LastValue(append(inherited, newReader(j.Properties).containerVariables(isMap, inherited)...), "PATH")
}

var shellVariable = lazy.Regexp(`\$([A-Za-z_]\w*|\{[A-Za-z_]\w*\})`)

// containerVariables returns what mapreduce.map.env or mapreduce.reduce.env sets. That is a list
// of NAME=VALUE, and one property of the form mapreduce.map.env.NAME for each further variable.
func (r *reader) containerVariables(isMap bool, inherited []string) (env []string) {
	propertyName := property.ReduceEnvironment
	if isMap {
		propertyName = property.MapEnvironment
	}
	settings := strings.Split(cmp.Or(r.properties[propertyName], r.properties[property.ChildEnvironment]), ",")
	listed := len(settings)
	for name, value := range r.properties {
		if variable, ok := strings.CutPrefix(name, propertyName); ok && strings.HasPrefix(variable, ".") {
			settings = append(settings, variable[1:]+"="+value)
		}
	}
	slices.Sort(settings[listed:])
	lookUp := func(reference string) string { return LastValue(inherited, strings.Trim(reference, "${}")) }
	for _, setting := range settings {
		// Hadoop passes over a setting whose name is not a plain word, as after ", ".
		if name, value, ok := strings.Cut(setting, "="); ok && name != "" && name == property.EnvName(name) {
			env = append(env, name+"="+shellVariable().ReplaceAllStringFunc(value, lookUp))
		}
	}
	return env
}

// LastValue returns the value that a variable has in an environment, or "".
func LastValue(env []string, name string) string {
	for _, setting := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

// propertyVariables returns a variable for each property.
func (r *reader) propertyVariables() (env []string) {
	limit := int(r.number(property.TruncateLimit, -1, -1))
	add := func(name, value string) {
		env = append(env, property.EnvName(name)+"="+property.Truncate(value, limit))
	}
	for _, name := range slices.Sorted(maps.Keys(r.properties)) {
		add(name, r.properties[name])
	}
	for _, row := range table {
		if value := r.properties[row.name]; row.perTask && value != "" {
			add(row.old, value)
		}
	}
	return env
}

// checkVariableSizes refuses a job whose commands could not start on a Linux cluster.
func (j *Job) checkVariableSizes(r *reader) {
	const maxVariable = 128 << 10 // with its name and a final NUL
	for _, setting := range r.propertyVariables() {
		if len(setting) >= maxVariable && len(j.Commands()) > 0 {
			name, _, _ := strings.Cut(setting, "=")
			r.fail("the variable %s would take %d bytes, and Hadoop cannot start a command with one over 128 KiB: pass -D %s=20000, or ship the text as a file",
				name, len(setting), property.TruncateLimit)
		}
	}
}
