"""`python -m capsight.api.openapi` prints the API's schema, for generating clients."""

import json

from capsight.api.app import create_api

if __name__ == "__main__":
    print(json.dumps(create_api().openapi(), indent=2))
