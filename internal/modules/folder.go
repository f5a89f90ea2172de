package modules

// Folder returns where fetched code is kept, or the empty string if the user has no folder for caches.
func Folder(environ []string) string { return cacheFolder(environ) }
