"""Whether a match is good enough to put before the model unasked. BM25 only says which match is the best."""

from functools import cache

from . import dates
from .ranking import Ranking
from .terms import is_unspaced, terms_of

# Words of asking and small talk, which say nothing about the subject.
_FILLER = """add again ahead all also another anything back better bug call change check code come continue create day
done each else error everything explain file find fine first fix get give go going good got great hello help hey hi idea
issue keep know last let like look lot make many mean more morning much need new next nice now off ok okay one only
other out please problem put question ready really remember remind right run said same say see show something sorry
start still stop sure take talk tell thank then thing think time today try up update use want way well work write yes
继续 谢谢 问题 可以 需要 帮忙 现在 今天 知道 应该 如何 代码
文件 修改 修复 开始 使用 时候 告诉 已经 然后 如果 因为 所以"""
_PARTICLES = frozenset("的了是我你他她它们吗呢吧啊呀么什怎这那哪个些一不在有和就都也还要请帮把给下好很看")
_WEAK, _PAIR = 0.2, 0.8


@cache
def _filler() -> frozenset[str]:
    return frozenset(terms_of(_FILLER))


def _worth(term: str, ranking: Ranking) -> float:
    docs = ranking.frequency.get(term, 0)
    unspaced = is_unspaced(term)
    if term.startswith(dates.PREFIX) or len(term) == 1 or (unspaced and not _PARTICLES.isdisjoint(term)):
        return 0
    if term in _filler() or docs > max(20, ranking.total / 5):
        return _WEAK
    # A pair that occurs nowhere most likely straddles two words.
    return (_PAIR if docs else _WEAK * 2) if unspaced else 1


def good_matches(terms: list[str], ranking: Ranking) -> set[int]:
    worth = {term: _worth(term, ranking) for term in set(terms)}
    asked = sum(worth.values())
    good = set()
    for rowid, matched in ranking.matched.items():
        shared = sum(worth[term] for term in matched)
        subjects = sum(worth[term] >= _PAIR for term in matched)
        # The longer the query, the more words two unrelated texts share by chance.
        if (subjects == 1 and shared >= 0.45 * asked) or (subjects > 1 and shared >= 0.6 * asked**0.5):
            good.add(rowid)
    return good
