"""How a table is refused, and the limits past which it is."""

MAX_CELLS = 30_000_000


class TableError(ValueError):
    """A table that cannot be used. The message names the cause and the fix.

    `option` is the reading option that would settle the matter, if there is one.
    """

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option
        self.sheets: list[str] = []  # of the workbook, one of which may do better


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise TableError(
            f"The table spans {rows:,} rows and {columns:,} columns; the limit is "
            f"{MAX_CELLS:,} cells. Delete stray cells outside it, or columns that you do not need."
        )
