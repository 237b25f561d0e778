"""The course of a list's review: what each answered term had scored."""

from seedset.store.database import Database


def put_answer(db: Database, name: str, key: str, score: float) -> None:
    """The term must have been decided on."""
    sql = "INSERT OR REPLACE INTO list_answers SELECT NULL, list, key, ? FROM list_decisions WHERE list = ? AND key = ?"
    db.execute(sql, score, name, key)


def answers(db: Database, name: str) -> list[tuple[str, float, bool]]:
    """Each answered term, its score then and whether it was accepted, the earliest first."""
    return db.execute(
        "SELECT term, score, member FROM list_answers JOIN list_decisions USING (list, key) "
        "WHERE list = ? ORDER BY step",
        name,
    )
