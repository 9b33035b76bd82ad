// With a validator, Swagger UI would send the description's address to a site of its makers.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null, deepLinking: true });
