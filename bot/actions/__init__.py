"""What each verb does. A module holds one family of verbs."""
