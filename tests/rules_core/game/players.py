"""Two players at a game, who know only what the prompts tell them."""

from rules_core import list_rules, set_up
from rules_core.game import play, start_game
from tests.rules_core.build import state

EVERY_MISSION = [(book.name, mission.name) for book in list_rules() for mission in book.missions]


class Players:
    def __init__(self, rules, *models, first="a", begin=True, **more):
        table = set_up(state(*models, size=rules.table.sizes[0], **more), rules)
        self.game, self.now = start_game(rules, table, at=0), 0
        if begin:
            self.do("begin", first=first)

    def do(self, action, **details):
        self.now += 10
        self.game = play(self.game, {"type": action, **details}, at=self.now)
        return self.game

    def move(self, name, x, y, **more):
        return self.do("move", models=[{"id": name, "x": x, "y": y, **more}])

    def kill(self, *names, **more):
        return self.do("status", models=names, status="dead", **more)

    def model(self, name):
        return next(model for model in self.game.table.models if model.id == name)

    def objective(self, name):
        return next(objective for objective in self.game.table.objectives if objective.id == name)

    def points(self, kind="victory"):
        return {side: totals[kind] for side, totals in self.game.points.items()}

    @property
    def asked(self):
        return [prompt.kind for prompt in self.game.prompts]

    def prompt(self, kind):
        assert kind in self.asked
        return self.game.prompts[self.asked.index(kind)]

    def answer(self, kind, answer=None, **more):
        given = {"roll": answer} if isinstance(answer, int) else {"choice": answer}
        return self.do("answer", prompt=self.prompt(kind).id, **given, **more)

    def dismiss(self, kind):
        return self.do("dismiss", prompt=self.prompt(kind).id)

    def play_until(self, done):
        """Go on with the lowest rolls and the first choices."""
        for _ in range(500):
            if done(self.game):
                return self.game
            prompt = next((prompt for prompt in self.game.prompts if prompt.blocking), None)
            if prompt is None:
                self.do("next")
            else:
                self.answer(prompt.kind, prompt.choices[0].id if prompt.choices else prompt.dice.count)
        raise AssertionError("the game never got there")

    def play_to_prompt(self, kind):
        self.play_until(lambda game: kind in self.asked)
        return self.prompt(kind)

    def play_to_end(self):
        return self.play_until(lambda game: game.stage == "over").result
