"""The course of a list's review: what each answered term had scored."""

from seedset.store.database import Database


def put_answer(db: Database, name: str, key: str, score: float) -> None:
    db.execute("INSERT OR REPLACE INTO list_answers (list, key, score) VALUES (?, ?, ?)", name, key, score)


def answers(db: Database, name: str) -> list[tuple[str, float, bool]]:
    """Each answered term, its score then and whether it was accepted, the earliest first."""
    return db.execute(
        "SELECT term, score, member FROM list_answers JOIN list_decisions USING (list, key) "
        "WHERE list = ? ORDER BY step",
        name,
    )
