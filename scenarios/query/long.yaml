about: Fifty terms stay within the length of a command, and find what a short query does.
steps:
  - call: search_messages
    with:
      query: >-
        with:(aa1 OR aa2 OR aa3 OR aa4 OR aa5 OR aa6 OR aa7 OR aa8 OR aa9 OR ab1 OR ab2 OR ab3 OR ab4 OR ab5 OR ab6 OR ab7 OR ab8
        OR ab9 OR ac1 OR ac2 OR ac3 OR ac4 OR ac5 OR ac6 OR okafor) -with:(ba1 OR ba2 OR ba3 OR ba4 OR ba5 OR ba6 OR ba7 OR ba8
        OR ba9 OR bb1 OR bb2 OR bb3 OR bb4 OR bb5 OR bb6 OR bb7 OR bb8 OR bb9 OR bc1 OR bc2 OR bc3 OR bc4 OR bc5 OR june) in:sent
    expect: {partial: false, messages: [{uid: 8}, {uid: 2}, {uid: 1}]}
