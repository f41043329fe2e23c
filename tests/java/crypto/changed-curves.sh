vm -cp "$CLASSES" Main write
vm @own.options -cp "$CLASSES" Main
vm @helper.options -cp "$CLASSES" Main
