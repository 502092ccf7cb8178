"""What a name suggests: a model, or a piece of wargear. Used only where a list's structure leaves it open."""

import re
import unicodedata
from functools import lru_cache

from service.rosters.limits import MAX_NAME_CHARACTERS

_GEAR = re.compile(
    r"\w*(?:gun|cannon|kannon|kanon|pistol|rifle|blade|sword|axe|bolter|flamer|melta|blaster|blasta|launcher|launcha"
    r"|hammer|claw|klaw|fist|spear|lance|weapon|shield|bow|mace|maul|scythe|whip|staff|stave|carbine|missile|rocket"
    r"|rokkit|grenade|bomb|laser|shoota|choppa|slugga|stubber|mortar|talon|glaive|halberd|knife|knive|dagger|armour"
    r"|armor|banner|beamer|catapult|projector|volkite|waffe|gewehr|schwert|klinge|werfer|pistole|kanone)(?:e?s|z|n)?"
    r"|(?:hull|track|wheel|feet|foot|bulk|limb|teeth|hoove|horn|fang|jaw|maw|tusk|mandible|tool|pod|rack|array|system"
    r"|battery|drone|icon|token|standard|instrument|vexilla|caster|pack|beacon|generator|field|charge|mine|turret|rod"
    r"|sabre|flail|club|saw|drill|gauntlet|skull|familiar|cherub|runt|relic|kit|scanner|auspex|lash|ram|mutation"
    r"|option|upgrade|wargear|equipment|loadout|trait|power|psyker|damage|mark|arme|fusil|canon|pistolet|epee|lame"
    r"|griffe|hache|bouclier|poing|marteau|coque|chenille)(?:e?s|z)?"
)
_RANK = re.compile(
    r"sergeant|sergent|champion|leader|superior|superieure|exarch|alpha|princeps|nob|boss|captain|kaptin|justicar"
    r"|ancient|veteran|gunner|trooper|marine|warrior|guardsman|guardsmen|brother|sister|operative|sorcerer|crew"
    r"|crewman|bearer|officer|corporal|vre|ui|la|chef|guerrier|soldat|krieger|anfuhrer|model|figurine|modell"
)
_COMMAND = re.compile(r"champion|musician|musicien|drummer|hornblower|bearer|etendard")
_COLLECTIVE = frozenset(
    {"squad", "squadron", "team", "mob", "pack", "unit", "brood", "platoon", "section", "company", "cohort", "regiment"}
    | {"warband", "escouade", "equipe", "trupp"}
)
_PLURAL = re.compile(r"(?:[^sui]s|z|men)$")
# A name's subject comes before these: "Trooper with flamer", "Icon of Wrath".
_QUALIFIER = re.compile(r" (?:w/|with |on |in |of |avec |mit |de |du |d'|des |a |en |sur |- )|[(\[,:]")
_ARMED = re.compile(r" (?:w/|with |avec |mit )")


def tidy(name: str) -> str:
    """One printable line, short enough to show."""
    spaced = " ".join(name[: 4 * MAX_NAME_CHARACTERS].split())
    printable = "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cc", "Cs"))
    return unicodedata.normalize("NFC", printable)[:MAX_NAME_CHARACTERS]


def folded(text: str) -> str:
    """In lower case, with no accents and plain apostrophes."""
    lower = text.lower()
    if lower.isascii():
        return lower
    decomposed = unicodedata.normalize("NFKD", lower.replace("’", "'"))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def _subject(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+", _QUALIFIER.split(folded(name[:MAX_NAME_CHARACTERS]), maxsplit=1)[0]))


def _head_noun(name: str) -> str:
    return "".join(_subject(name)[-1:])


def _stem(word: str) -> str:
    return word.replace("men", "man").replace("ves", "f").rstrip("aeiuysz") or word


def shares_a_word(name: str, unit_name: str) -> bool:
    return not set(map(_stem, _subject(name))).isdisjoint(map(_stem, _subject(unit_name)))


def is_named_after(name: str, unit_name: str) -> bool:
    """A "Pike Guard" is named after "Pike Guard Squad". "Pike Guard halberd" and "Pike" are not."""
    words, unit_words = _subject(name), [word for word in _subject(unit_name) if word not in _COLLECTIVE]
    return bool(words) and _stem(words[-1]) in map(_stem, unit_words if len(words) > 1 else unit_words[-1:])


def sounds_like_gear(name: str, unit_name: str = "") -> bool:
    return bool(_GEAR.fullmatch(_head_noun(name))) and not is_named_after(name, unit_name)


def sounds_like_model(name: str, unit_name: str) -> bool:
    noun = _head_noun(name)
    is_a_list = "," in _ARMED.split(name)[0].partition("(")[0]
    if not noun or is_a_list or sounds_like_gear(name, unit_name):
        return False
    is_ranked = bool(_RANK.fullmatch(noun) or _RANK.fullmatch(noun.removesuffix("s")))
    return is_ranked or is_named_after(name, unit_name) or bool(_ARMED.search(folded(name)))


def is_command(name: str) -> bool:
    """A champion, musician or standard bearer: a role that one of a unit's models takes."""
    return bool(_COMMAND.fullmatch(_head_noun(name).removesuffix("s")))


def sounds_like_several(unit_name: str) -> bool:
    return bool(_COLLECTIVE.intersection(_subject(unit_name)) or _PLURAL.search(_head_noun(unit_name)))
