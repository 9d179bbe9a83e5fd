"""What the watched folder has already given."""

from sqlalchemy.orm import Mapped, mapped_column

from bozza.store.columns import Row


class FolderMarkRow(Row):
    """The note that a file of the watched folder has been taken in.

    A keyed hash of a file's name, size and time. It outlives an erased paper, which so does not come back.
    """

    __tablename__ = "folder_marks"

    digest: Mapped[str] = mapped_column(primary_key=True)
