package datasets

// Entry describes one built-in dataset.
type Entry struct {
	Name, Title, Credit string
	Kind                Kind
}
