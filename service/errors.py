"""What the service raises."""

from rules_core.errors import WordedError


class ServiceError(WordedError):
    """Bad input. The message names the cause and is fit to show to a user."""

    http_status = 400


class ForbiddenError(ServiceError):
    """This caller may not do that."""

    http_status = 403


class UnpairedError(ServiceError):
    """The caller is neither the operator nor a paired device."""

    http_status = 401


class TooLargeError(ServiceError):
    http_status = 413


class NotFoundError(ServiceError):
    """The thing asked for does not exist."""

    http_status = 404


class ConflictError(ServiceError):
    """The request was sound, but the game has moved on or is not ready for it."""

    http_status = 409


class StorageError(ServiceError):
    """A stored file is damaged, too new or in use, or the disk refused a write."""

    http_status = 507


class DamagedFileError(StorageError):
    """The file is one of ours, or was, and can no longer be read."""


class UnwritableError(StorageError):
    """The disk is full or read-only. Nothing was changed."""
