package workspace

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func countLinks(f *os.File, _ fs.FileInfo) int {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) != nil {
		return 1
	}
	return int(info.NumberOfLinks)
}

// keepOwner leaves a draft the access rights that it has from its folder.
func keepOwner(*os.File, fs.FileInfo) {}

// isPrivate is true, as the folders for caches and temporary files are each user's own.
func isPrivate(fs.FileInfo) bool { return true }
