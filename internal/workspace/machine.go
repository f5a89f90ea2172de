package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Machine is the one door to what lies around a configuration: files and environment variables.
// A nil Machine has no variables, and withholds no file. It is safe for concurrent use.
type Machine struct {
	variables map[string]string
	// guard is nil unless the run is guarded.
	guard *guard
}

// NewMachine returns a machine that withholds nothing. environ is as from os.Environ.
func NewMachine(environ []string) *Machine {
	m := &Machine{variables: map[string]string{}}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		m.variables[name] = value
	}
	return m
}

// Guarded returns the same machine as a stranger's files may see it.
func (m *Machine) Guarded(policy Policy) *Machine {
	return &Machine{variables: m.variables, guard: newGuard(policy)}
}

// Snapshot returns a view of a disk, without what the machine withholds.
func (m *Machine) Snapshot(disk Disk) *Snapshot {
	known := &answers{disk: disk, indexed: disk == System}
	if m != nil && m.guard != nil {
		known.gate = &gate{disk: disk, guard: m.guard}
		known.disk = known.gate
	}
	return &Snapshot{answers: known}
}

// Open opens a file that may be too large for a snapshot, or may be a pipe. Its path may be relative.
func (m *Machine) Open(path string) (fs.File, error) {
	if !m.allows(path) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrWithheld}
	}
	return os.Open(path)
}

// Grants reports whether the user has allowed all of a folder, with its history and its untracked files.
func (m *Machine) Grants(dir string) bool {
	if m == nil || m.guard == nil {
		return true
	}
	return m.allows(dir) && areaOf(m.guard.open, m.Snapshot(System).Real(dir)) != ""
}

func (m *Machine) allows(path string) bool {
	if m == nil || m.guard == nil {
		return true
	}
	abs, err := filepath.Abs(path)
	return err == nil && (&gate{disk: System, guard: m.guard}).admit(abs) == nil
}

// Variable is an environment variable as a configuration sees it.
type Variable struct {
	Name, Value string
	IsSet       bool
	// Withheld is true for one that is set, and whose value is not given.
	Withheld bool
}

// Variable returns a variable that a configuration asks for.
func (m *Machine) Variable(name string) Variable {
	if m == nil {
		return Variable{Name: name}
	}
	value, isSet := m.variables[name]
	if isSet && m.guard != nil && !m.guard.grants(name) {
		return Variable{Name: name, IsSet: true, Withheld: true}
	}
	return Variable{Name: name, Value: value, IsSet: isSet}
}

// Variables returns those whose names start with a prefix, in order of name.
func (m *Machine) Variables(prefix string) []Variable {
	if m == nil {
		return nil
	}
	var found []Variable
	for _, name := range slices.Sorted(maps.Keys(m.variables)) {
		if strings.HasPrefix(name, prefix) {
			found = append(found, m.Variable(name))
		}
	}
	return found
}

// Setting is an environment variable that tells the engine how to work. No configuration chooses it, so it is never withheld.
type Setting string

// The settings that tfknot follows.
const (
	DataDir         Setting = "TF_DATA_DIR"
	EngineWorkspace Setting = "TF_WORKSPACE"
)

// Setting returns the value of a setting, or the empty string.
func (m *Machine) Setting(name Setting) string {
	if m == nil {
		return ""
	}
	return m.variables[string(name)]
}
