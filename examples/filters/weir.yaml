# A camera workflow with the three built-in filters and three of its own. Put footage into ./cameras.
# It needs Node.js, and a python3 with NumPy and Pillow.
collections:
  - name: gate
    source: {folder: ./cameras}
    filters:
      - {id: objects, uses: object_detector}
      - {id: people, uses: human_detector, after: [objects]}
      - {id: thumbnail, uses: thumbnail, after: [objects]}
      - {id: blur, python: "./quality.py:blur", options: {scale: 2}}
      - {id: brightness, command: [node, ./brightness.mjs]}
      - {id: embedding, python: "./embedding.py:embed"}
    routes:
      # Blurred footage goes last.
      - {when: "blur.mean < 40", priority: 3, tier: cold}
      # Of the rest, the least sharp frame goes ahead, and to the hot tier.
      - {priority: 2, tier: cold, blobs: {"blur/worst.png": {priority: 1, tier: hot}}}
