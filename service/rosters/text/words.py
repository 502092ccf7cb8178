"""The builders' fixed phrases, matched against a line's `key`: lower case, no accents."""

import re

POINTS = r"(?:pts?\.?|points?|punkten?|pkt\.?|puntos|punti)"

BATTLE_SIZE = re.compile(
    r"strike force|incursion|onslaught|combat patrol|force de frappe|offensive|patrouille|einsatzverband"
    r"|fuerza de choque|forza d'attacco|(?:battle size|points? limit|limit)\b.*"
)
TOTAL = re.compile(
    r"(?:(?:army |grand )?total(?: army)?(?: points| pts| cost)?|points(?: d'armee)?|gesamt(?:punkte)?|summe)\b"
)
OFFICIAL_APP = re.compile(r"exported with app|exporte avec la version|exportiert mit app")
FOOTER = re.compile(r"(?:exported|created|built|generated) (?:with|by)|exporte avec|exportiert mit|https?://")

# Lines under a unit that name neither a model nor a weapon.
NOTE = re.compile(
    r"(?:warlord|general|seigneur de guerre|kriegsherr|reinforced)$|leading |attache|angeschlossen als|& "
    r"|(?:e|enhancements?|optimisations?|verbesserung(?:en)?|warlord(?: trait)?|relics?|artefacts?|categories|rules"
    r"|abilities|profiles|models|mark of \w+|[\w ]*(?:keywords?|allegiance)) ?:"
)
GEAR_LIST = re.compile(r"(?:weapons|wargear|equipment|selections) ?:")
DETAIL = re.compile(f"{NOTE.pattern}|{GEAR_LIST.pattern}")
# Things that cost points and put no unit on the table.
PAID_OPTION = re.compile(r"(?:\w+ lore|battle formation|battle tactics?|extra command points?)\b")

ATTACHED_GROUP = re.compile(r"attached unit \w{1,2}\b|unite (?:\d+ attachee|attachee \d+)|angeschlossene einheit \d+")
BODYGUARD = re.compile(r"(?:attache|angeschlossen)[^:]*: ?(?:bodyguard|gardes? du corps|leibwachter)")
LEADING = re.compile(r"leading:? (.+)")

_CHARACTERS = (
    r"(?:unattached )?characters?|char|(?:epic )?hero(?:es)?|leaders?|hq|personnages?|heros(?: epiques?)?|qg"
    r"|charaktermodelle"
)
CHARACTER_SECTION = re.compile(_CHARACTERS)
OPTIONS_SECTION = re.compile(r"configuration|stratagems|allegiance|game options|errors|erreurs|fehler")
BUNDLE_SECTION = re.compile(r"regiments? (?:of renown|de renom)")
KEYWORD_SECTION = re.compile(r"(infantry|vehicle|monster|beast|mounted|swarm|aircraft)s?")
SECTION = re.compile(
    rf"{_CHARACTERS}|{KEYWORD_SECTION.pattern}|{OPTIONS_SECTION.pattern}|battleline|troops|elites?|fast attack|flyers?"
    r"|heavy support|lords? of war|dedicated transports?|other(?: datasheets)?|fortifications?|units|core|special|rare"
    r"|(?:allied|attached|auxiliary|core|special|rare) units|unites attachees|angeschlossene einheiten"
    rf"|general's regiment|regiment \d+|{BUNDLE_SECTION.pattern}|faction terrain"
)
