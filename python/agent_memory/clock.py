"""The store's time formats: epoch milliseconds, and local minutes without a zone."""

import time

_LATEST_MS = 32_000_000_000_000


def now_ms() -> int:
    return int(time.time() * 1000)


def valid_ms(value: object) -> int | None:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < _LATEST_MS:
        return int(value)
    return None


def minute(ms: int | None) -> str:
    return "" if ms is None else time.strftime("%Y-%m-%d %H:%M", time.localtime(ms / 1000))


def day(ms: int | None) -> str | None:
    return minute(ms)[:10] or None


def start_of(date: str | None) -> int | None:
    try:
        year, month, day_of_month = map(int, (date or "").split("-"))
        return valid_ms(time.mktime((year, month, day_of_month, 0, 0, 0, 0, 0, -1)) * 1000)
    except (ValueError, OverflowError):
        return None


def this_minute() -> str:
    return minute(now_ms())


def today() -> str:
    return this_minute()[:10]


def iso_now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S")
