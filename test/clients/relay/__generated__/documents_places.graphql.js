/**
 * @generated SignedSource<<34b1550935208fa4f23467c807c2ffea>>
 * @lightSyntaxTransform
 */

/* eslint-disable */

'use strict';

import documentsRefetchQuery_graphql from './documentsRefetchQuery.graphql';

var node = {
  "argumentDefinitions": [],
  "kind": "Fragment",
  "metadata": {
    "refetch": {
      "connection": null,
      "fragmentPathInResult": [
        "node"
      ],
      "operation": documentsRefetchQuery_graphql,
      "identifierInfo": {
        "identifierField": "id",
        "identifierQueryVariableName": "id"
      }
    }
  },
  "name": "documents_places",
  "selections": [
    {
      "alias": null,
      "args": null,
      "kind": "ScalarField",
      "name": "remaining",
      "storageKey": null
    },
    {
      "alias": null,
      "args": null,
      "kind": "ScalarField",
      "name": "id",
      "storageKey": null
    }
  ],
  "type": "Activity",
  "abstractKey": null
};

node.hash = "87a514d9afe4b0ca9969dc374835ccf0";

export default node;
