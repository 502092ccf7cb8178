"""The thresholds of observing and of association. Those of the change gate stand with it."""

# Frames.
FRAME_EVERY_S = 0.15
IDLE_FRAME_EVERY_S = 0.24
LONGEST_STEP_S = 1.0  # a gap in the video is not time in which the table was seen to be still
SNAPS_APART_S = 60.0  # on the tracker's clock: long enough for every move to have ended
LONGEST_SNAP_PX = 3000
BLANK_SPREAD = 3.0  # grey levels
WIDE_MOTION_SHARE = 0.05  # of the plan: enough to check at once for a bump

# Likeness of a place to its miniature's close-up, or to a set-up picture. It is 1 for the same picture.
NOTHING_THERE = 0.95
UNCHANGED = 0.98
PINNED = 0.88
RELIT = 0.75  # the same miniature under other shadows
RESEMBLES = 0.6
BARER = 0.3  # of the difference from the close-up: a wall that hides most of a miniature keeps both likenesses high

# Shares of a miniature's silhouette.
TOUCHED_SHARE = 0.03
NEW_SHARE = 0.08
BEHIND_SHARE = 0.6
COVERED_SHARE = 0.5  # of the inch round it

# Whether a miniature has stayed.
SAME_PLACE_IN = 0.25
LEAST_MOVE_IN = 0.15
LEAST_SHIFT_IN = 0.04
LEAST_TURN_DEG = 4
SAME_PAINT = 0.3  # colour distance
SAME_SIZE = 0.25  # log of the ratio
ALIKE = 1.5  # appearance distance

# When a place changed.
HISTORY_FRAMES = 96
SHADOW_GAINS = (0.7, 1.15)
LEAST_CONTRAST = 5.0  # grey levels
NOISE_LEVELS, SHARE_OF_CONTRAST = 3.0, 0.07  # of the difference between before and after

FOREGROUND_LEVELS = 30.0  # a pixel this far from the bare table is wholly the miniature's

# Second looks.
CHECK_AFTER_S = 0.25
LOOK_AGAIN_S = 0.25
TILE_IN = 14.0
TILE_EVERY_S = 4.0
LOOKS_APART_S = 40.0  # sooner, the light and so the error are much the same
ENOUGH_LOOKS = 16
WORTH_SHOWING_IN = 0.01
LEAST_SIGMA_SHARE = 0.75  # most of a measurement's error repeats in every frame, so averaging cannot remove it

# The guided search.
LEAST_UNEXPLAINED = 0.3  # of a base, in one place
LEAST_EXPLAINED = 0.5  # of the difference from the bare table
LARGE_MM = 46.0  # a length from which the network may find only a part
PART_OF_ANOTHER = 5.0  # log odds
TEMPLATE_SCORE, TEMPLATE_SIGMA_IN = 0.45, 0.15
OVERHANG = 1.3  # of a figure, over its base

# The log odds that a detection is a miniature.
SMALLEST_MM = 21.5
LEAST_SCORE = 0.03
CERTAIN_SCORE = 0.75  # terrain does not get it
ODDS_PER_LOGIT = 2.5  # this and the first weights are by logistic regression
ODDS_WEIGHTS = {"constant": 4.1, "appearance distance": -1.9, "overlap": -4.6, "on a figure": -1.7, "doubt": 2.0}
ODDS_WEIGHTS |= {"bare": -12.0, "unfilled": -12.0, "a head": -8.0}  # set by judgement: simulated games have too few
FILLED = 0.6
PEER_SCORE = 0.25
USUAL_SIGMA_RADII = 0.07
USUAL_APPEARANCE_DISTANCE, MOST_APPEARANCE_DISTANCE = (
    1.0,
    2.2,
)  # capped, so that a lone hero whom the network is sure of is offered
HOPELESS, SURE, CONFIRMED = -7.0, 2.0, 15.0

# The chance that terrain hides a miniature behind or under it.
HIDES = {"floor": 0.95, "building": 0.9, "bunker": 0.9, "wood": 0.35, "other": 0.25}
HIDING_HEIGHT_IN = 1.5

# A picture's miss map, fitted to counts from simulated games.
MISSED_ON_BARE_MAT = 0.002
MISSED_BEHIND = 0.7  # and the square of the cover, where the mat does not show
MISSED_BY_COVER = (0, 0.25), (0.05, 0.65)  # where something is there that was not at set-up
USUALLY_NOT_BARE = 0.3  # with no picture of the terrain to tell

# What a lifted miniature does, by phase: the chance that it leaves the table, and the share of moves that are short.
LEAVES = {"setup": 0.4, "moving": 0.04, "fighting": 0.5, "unknown": 0.12}
SHORT_SHARE = {"setup": 0.2, "moving": 0.1, "fighting": 0.8, "unknown": 0.25}
STAYS = 0.04  # it was only turned, or nudged
STAY_SPREAD_IN = 0.12
BY_HAND_SPREAD_IN = 0.25
SHORT_SPREAD_IN = 2.0
REACH_IN = 12.0  # unless the game says
LEAST_REACH_IN = 6.0  # players often move before they tap on to the next phase
REACH_SPREAD = 0.6
TOO_FAR_IN = 1.6  # each so many inches beyond its reach cost 1
OUT_OF_TURN = 0.2  # of the rate at which the active side moves
CARRY_S, CARRY_TAIL = 2.0, 1.3  # the scale and shape of the Lomax distribution of its time in the hand
HELD_OVER = 0.15  # it stays in the hand while one handful is put down and the next is lifted
TIMING_SLACK_S = 0.25
MISTIMED = 2e-3  # a second: it seems to have been put down just before it was lifted
MISTIMED_FADES_S = 1.5
RETURNS = 2e-4  # a second: it was only out of sight
UNNOTICED = 0.2  # it is put down, and the change check does not see it happen
UNDER_ARM_S = 10.0  # one that an arm has just covered is put down elsewhere once in this time
RESERVE_ARRIVES = 0.06  # a second
UNSEEN_MOVES = 0.01  # a second: it moves while the camera cannot see its place

# Squads.
WITH_SQUAD = 0.8  # the share of moves that are about the same as those of its squad
SQUAD_SPREAD_IN = 2.0
SQUAD_S = 12.0
COHERENCY_IN = 2.5
STRAY, COHERENT, REJOINS = 2.0, 0.3, 2.5  # the cost of ending apart; the gain of ending together, or of joining unseen
LANDS_WITHIN_IN = 7.0
ARRIVES_ALONE = 0.05  # a reserve, without the rest of its unit
HIDES_ALONE = 0.1  # a miniature, while the rest of its unit stays put
HIDES_WITHIN_IN = 4.5  # of a model of its squad
LEAST_GUESS_SIGMA_IN = 0.5
HANDFUL_S = 2.0
LEAVES_A_HANDFUL = 0.15

# Looks.
PAINT_NOISE, PAINT_SPREAD, NEW_PAINT_SPREAD = 0.12, 0.09, 0.13  # colour distance; the last is for a reserve
SIZE_SPREAD, ODD_SIZE_SPREAD = 0.045, 0.15  # shares of a base, and of a hull or a fallen miniature
CLEAR_SCORE, PART_SEEN_SPREAD = 0.85, 0.25  # a lower score means that part of it is hidden, which widens both
PAINT_TAILS, SIZE_TAILS = 6, 3  # degrees of freedom
LEARNING_RATE = 0.3

# The cost of a detection that is no known miniature.
CLUTTER = 8.0  # and its log odds: about one miniature is put down a second, on a table of 2,600 sq in
GLIMPSE = 3.0  # added to poor odds beside cover
UNHERALDED_ODDS = 5.0  # wanted of a miniature that nobody was seen to lift just before
MOST_ODDS = 7.0
ARRIVAL = 3.5  # and CLUTTER
UNLISTED = 2.7  # more, once the players have listed their units
MISSED = 0.15  # the chance that the first look misses a miniature that the players gave
CLOSE_CALL = 1.5  # a runner-up that costs less than this much more is worth a question
KEEP = 0.2  # off the cost of a pair that is already shown, so that twins do not flicker

# Photographs. What units do between two is in `tracking/conduct.py`.
PHOTO_CLUTTER = 5.0  # as CLUTTER, with no time to go by
LEAST_PHOTO_ODDS = -4.0
PHOTO_LOOKS = 0.85  # of the costs of paint and size, which change with the side that a miniature is seen from
PHOTO_STAY_SPREAD_IN = 0.08
STAYED_DENSITY, STAYED_SIGMAS = 0.02, 4.0  # within both, two readings are of one place
LOW_SCORE_IN = 0.4  # more error, for each point of score short of clear
OVERHANG_NOISE = 0.1  # the share of a reading's variance that is not its lean
MISSED_UPSTAIRS = 0.15
MISSED_AGAIN = 10.0  # times the miss map, for a miniature that only the players have seen
COMES_BACK, NEVER_LEFT = 0.12, 0.2  # one that seemed gone is still on the table; and, if so, where it was
ARRIVED_UNSEEN = 0.6  # a reserve, when the rest of its unit is on the table
WORTH_KEEPING, WORTH_GUESSING = 0.65, 0.85  # the chance that it is out of sight, below which the players are asked
HIDES_SPREAD_IN = 2.0  # round where it would be expected

# Embeddings.
USUAL_EMBEDDING_SQUARE, USUAL_EMBEDDING_VOTES = 3.0, 5  # in renders, to the nearest known; as so many detections
ODD_EMBEDDING, ODD_EMBEDDING_COST = 3.0, 4.5  # times the usual square; and for each factor of e beyond that
PAINT_BESIDE_EMBEDDING = 0.25  # the share of the cost of paint that an embedding does not already hold
EMBEDDING_OUTLIERS = 0.1  # the share that say nothing of which miniature it is
EMBEDDING_KEPT = 0.7  # of the earlier views, against a new one

# Waiting.
WAIT_S = 3.0  # for the hands to leave, when it is not clear which miniature was put down
GONE_AFTER_HANDS_S = 0.9
LONGEST_LIFT_S = 10.0
SOLVE_EVERY_S = 0.7  # while the hands are at work
REVISABLE_S = 12.0  # since its squad was last touched
