// Without `validatorUrl: null`, Swagger UI would call a checking service on the internet.
window["SwaggerUIBundle"]({ url: "/openapi.json", dom_id: "#docs", validatorUrl: null });
