package jobconf

// Property returns the value that the options give a property, by its current name, or "".
func (o Options) Property(name string) (string, error) {
	p, err := gatherProperties(o)
	return p[name], err
}
