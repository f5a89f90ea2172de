//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

func countLinks(_ *os.File, info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Nlink)
	}
	return 1
}

// keepOwner gives a draft the owner and group of a file. Only root may give a file away, so others keep the group.
func keepOwner(draft *os.File, of fs.FileInfo) {
	if stat, ok := of.Sys().(*syscall.Stat_t); ok && draft.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = draft.Chown(-1, int(stat.Gid))
	}
}

// isPrivate reports whether nobody but the user can reach into a folder.
func isPrivate(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.Mode().Perm()&0o077 == 0
}
