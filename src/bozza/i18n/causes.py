"""Why a file or a port could not be used. The system gives that in English, whatever its language."""

import errno

from bozza.i18n.text import Text

_CAUSES = {
    errno.ENOENT: Text(it="file o cartella inesistente", en="No such file or directory"),
    errno.EACCES: Text(it="permesso negato", en="Permission denied"),
    errno.EPERM: Text(it="operazione non consentita", en="Operation not permitted"),
    errno.EEXIST: Text(it="il file esiste già", en="File exists"),
    errno.EISDIR: Text(it="è una cartella", en="Is a directory"),
    errno.ENOTDIR: Text(it="non è una cartella", en="Not a directory"),
    errno.EROFS: Text(it="il disco è di sola lettura", en="Read-only file system"),
    errno.ENOSPC: Text(it="il disco è pieno", en="No space left on device"),
    errno.EIO: Text(it="errore del disco o della rete", en="Input/output error"),
    errno.ELOOP: Text(it="troppi collegamenti uno dentro l'altro", en="Too many levels of symbolic links"),
    errno.ENAMETOOLONG: Text(it="il nome è troppo lungo", en="File name too long"),
    errno.EADDRINUSE: Text(it="la porta è già in uso", en="Address already in use"),
    errno.EADDRNOTAVAIL: Text(it="l'indirizzo non è di questo computer", en="Cannot assign requested address"),
}


def cause_of(error: OSError) -> Text:
    return _CAUSES.get(error.errno or 0) or Text(it="errore del sistema: {words}", en="system error: {words}").format(
        words=error.strerror or type(error).__name__
    )
