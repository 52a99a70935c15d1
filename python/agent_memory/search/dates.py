"""Dates as index terms, so that "in May 2025", "2025-05-08", "5月8日" and "yesterday" find what was said then."""

import datetime
import re

# No word starts with this character, so a date term never meets one.
PREFIX = "§"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_ENGLISH = re.compile(
    rf"\b(?:(in|of|since|last|during) |{_DAY} (?:of )?)?{_NAME}\b(?:\.? {_DAY}\b)?(?:,? (\d{{4}})\b)?"
)
_NUMERIC = re.compile(r"(?<!\d)(\d{4})[-/](\d{1,2})(?:[-/](\d{1,2}))?(?!\d)")
_CHINESE = re.compile(r"(?:(\d{4}) ?年 ?)?(?<!\d)(\d{1,2}) ?月(?: ?(\d{1,2}) ?[日号])?")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_DAYS_AGO = {"today": 0, "今天": 0, "yesterday": 1, "昨天": 1, "昨晚": 1, "last night": 1, "前天": 2}


def _terms(year: int | None, month: int, day: int | None) -> list[str]:
    terms = [f"{PREFIX}m{month}"]
    terms += [f"{PREFIX}y{year}m{month}"] if year else []
    return terms + ([f"{PREFIX}m{month}d{day}"] if day else [])


def of_day(date: str | None) -> list[str]:
    if not date:
        return []
    year, month, day = map(int, date.split("-"))
    return [f"{PREFIX}y{year}", *_terms(year, month, day)]


def in_query(text: str, today: datetime.date) -> list[str]:
    text = text.lower()
    found = [f"{PREFIX}y{year}" for year in _YEAR.findall(text)]
    for year, month, day in _NUMERIC.findall(text) + _CHINESE.findall(text):
        found += _terms(int(year or 0), int(month), int(day or 0))
    for lead, before, name, after, year in _ENGLISH.findall(text):
        # Alone, "may" and "mar" are ordinary words.
        if lead or before or after or year or len(name) > 3:
            found += _terms(int(year or 0), _MONTHS.index(name[:3]) + 1, int(before or after or 0))
    days = [today - datetime.timedelta(ago) for word, ago in _DAYS_AGO.items() if word in text]
    if "last week" in text or "上周" in text:
        days += [today - datetime.timedelta(today.weekday() + ago) for ago in range(1, 8)]
    if "last month" in text or "上个月" in text:
        end = today - datetime.timedelta(today.day)
        found += _terms(end.year, end.month, None)
    return found + [_terms(None, each.month, each.day)[-1] for each in days]
