"""What each call of the API does. Nothing here sees a wire format."""
