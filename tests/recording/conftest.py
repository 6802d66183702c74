from tests.frontends.conftest import private_state

__all__ = ["private_state"]
