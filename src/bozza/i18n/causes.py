"""Why a file or a port could not be used. The system gives that in English, whatever its language."""

import errno

from bozza.i18n.text import Text, tr

_CAUSES = {
    errno.ENOENT: tr("No such file or directory"),
    errno.EACCES: tr("Permission denied"),
    errno.EPERM: tr("Operation not permitted"),
    errno.EEXIST: tr("File exists"),
    errno.EISDIR: tr("Is a directory"),
    errno.ENOTDIR: tr("Not a directory"),
    errno.EROFS: tr("Read-only file system"),
    errno.ENOSPC: tr("No space left on device"),
    errno.EIO: tr("Input/output error"),
    errno.ELOOP: tr("Too many levels of symbolic links"),
    errno.ENAMETOOLONG: tr("File name too long"),
    errno.EADDRINUSE: tr("Address already in use"),
    errno.EADDRNOTAVAIL: tr("Cannot assign requested address"),
}


def cause_of(error: OSError) -> Text:
    return _CAUSES.get(error.errno or 0) or tr("system error: {words}").format(
        words=error.strerror or type(error).__name__
    )
