about: Other servers refuse category by name, also under OR and NOT.
profiles: [bare, dovecot]
steps:
  - call: search_messages
    with: {query: "from:maya OR -category:promotions"}
    error: {contains: [unsupported, "category:", Gmail, "is:bulk"]}
    wire: {never: [SEARCH]}
